const HIDDEN = '[hidden]';

const KEY_BLOCK = /-----BEGIN [A-Z ]{1,40}-----[\s\S]*?(?:-----END [A-Z ]{1,40}-----|$)/g;
const ADDRESS_LOGIN = /(?<=:\/\/)[^\s/]+(?=@)/g;
const ADDRESS_QUERY = /(?<=[?&][\w.-]{1,40}=)[^\s&'"]+/g;
const AFTER_SCHEME = /(?<=\b(?:Bearer|Basic) )[^\s'"]+/g;
const AFTER_FLAG = /(?<=(?:^|\s)(?:-u|--user) )\S+:\S+|(?<=\s-p)\S{4,}/g;
const ISSUED =
  /\b(?:gl[a-z]{2,6}-|gh[pousr]_|github_pat_|xox[a-z]-|[spr]k[-_]|npm_|pypi-|hf_|A[KS]IA|AIza|eyJ)[\w.+/=-]{8,}/g;
const CARD_NUMBER = /\b\d{4}(?:[ -]?\d{4}){2,}\d{0,3}\b/g;
const WORD = /[\w+/=-]{8,}/g;

const SECRET_NAME =
  /pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd?|pin|otp|dsn|keys?)(?![a-z]|_error)|secret|(?<!unexpected )token|credential|(?:api|access|private|signing)key|auth(?!or\b|ors\b)|cookie|session|signature|log[ _-]?in/i;
const QUOTED = /(?<!\w[\w])(["'`])((?:\\.|(?!\1)[^\\\n])*)(\1|$)/gm;
/** What follows a name, a comparison or the mark of a diff, up to the end of its line. */
const VALUE =
  /((?<!Error|Exception):[ \t]|=[ \t]*|\b(?:expected|got|wants?|was|is|be|equal|found|pass\w*|secret|token|key|pin)[ \t]|^[ \t]*[-+][ \t]?)(.+)/gim;
const HARMLESS =
  /^\W*(?:\d{1,3}|true|false|null|nil|none|undefined|to|be|is|but|was|not|got|want|equal|expected|received|assert|hidden|)\W*$/i;

/**
 * A test's output without what may be a secret. GitLab masks variables in a job's log but not in its reports, and a
 * note has more readers than either. So this errs on the side of hiding: the report has the whole text.
 * A password can look like any word, so where the text or its `subject` speaks of one, every value goes.
 */
export function hideSecrets(text: string, subject = ''): string {
  const byShape = [KEY_BLOCK, ADDRESS_LOGIN, ADDRESS_QUERY, AFTER_SCHEME, AFTER_FLAG, ISSUED, CARD_NUMBER]
    .reduce((rest, shape) => rest.replace(shape, HIDDEN), text)
    .replace(/\S+/g, (run) =>
      run.match(WORD)?.some(looksRandom) ? run.replace(/[^'"`([{<].*[^'"`)\]}>,;]/, HIDDEN) : run,
    );
  if (!SECRET_NAME.test(`${subject}\n${text}`.replace(/(?<=[a-z])(?=[A-Z])/g, '_'))) return byShape;
  return byShape
    .replace(QUOTED, (whole, open: string, value: string, close: string) => (value ? open + HIDDEN + close : whole))
    .replace(VALUE, (_, lead: string, value: string) => lead + hideWords(value));
}

function hideWords(value: string): string {
  return value
    .replace(/\S+/g, (word) => (HARMLESS.test(word) ? word : HIDDEN))
    .replace(/\[hidden\](?: \[hidden\])+/g, HIDDEN);
}

/** Letters mixed with digits, or so many changes of case that the pieces are no words. */
function looksRandom(word: string): boolean {
  const isMixed = (part: string): boolean =>
    part.length >= 8 &&
    /[a-z]/i.test(part) &&
    /\d/.test(part.replace(/(?<=int|float|utf|sha|base)(?:8|16|32|64|256)/i, ''));
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const hasManyCapitals = /[a-z]/.test(word) && word.replace(/[^A-Z]/g, '').length > word.length / 4;
  const isJumbled = word.length >= 16 && (hasManyCapitals || pieces.join('').length / pieces.length < 3.4);
  return word.split(/[_+/=-]/).some(isMixed) || isJumbled || /[a-z]{24}|[A-Z]{20}/.test(word);
}
