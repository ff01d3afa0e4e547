import { matchUp } from '../../core/model/match-up.ts';
import { listOf } from '../../core/model/words.ts';

const IMPACTS = ['critical', 'serious', 'moderate', 'minor'] as const;
const RULES_OF_LOOKS = ['color-contrast', 'link-in-text-block', 'scrollable-region-focusable', 'target-size'];

/** One element that breaks one rule. */
export interface Violation {
  rule: string;
  impact: (typeof IMPACTS)[number];
  help: string;
  helpUrl: string;
  selector: string;
  html: string;
  /** Its place in the tree, by tag and index. */
  position: string;
  traits: Traits;
}

/** What an element is known by when it moves. Generated ids, hashes and numbers are blanked. */
export interface Traits {
  tag: string;
  id: string;
  classes: string;
  /** What it leads to or stands for: its address, name, type and role. */
  purpose: string;
  text: string;
}

/** One load of one page. */
export interface PageAudit {
  status: number;
  /** The path, after redirects. */
  landedOn: string;
  isBlank: boolean;
  /** The other hosts from which it wanted a script or a style sheet. */
  withheld: string[];
  violations: Violation[];
  /** The traits of every element. */
  elements: Traits[];
}

export interface PageRound {
  base: PageAudit;
  head: PageAudit;
}

export interface PageJudgement {
  /** Each is the last round's own object where that round had it. */
  added: { violation: Violation; doubt?: string }[];
  old: number;
  /** Why nothing can be said of the page. */
  unchecked?: string;
}

/** `onBase` holds the violations of all the base's pages: a new page inherits those of the layout that it shares. */
export function judgePage(
  [first, second = first]: readonly [PageRound, PageRound?],
  onBase: readonly Violation[] = [],
): PageJudgement {
  const unchecked = whyUnchecked(first.head) ?? whyUnchecked(second.head);
  if (unchecked) return { added: [], old: 0, unchecked };
  const doubt = doubtAbout(first) ?? doubtAbout(second);
  const latest = newViolations(second);
  const { pairs, lost, gained } = matchViolations(newViolations(first), latest);
  const inherited = second.base.status === 404 ? matchUp(onBase, latest, ...SURE_KEYS).pairs : [];
  const doubtAboutLayout = (violation: Violation): string | undefined =>
    inherited.some(([, own]) => own === violation) ? 'the base has the same on another page' : undefined;
  const added = [
    ...pairs.map(([, violation]) => ({
      violation,
      doubt: doubt ?? doubtAboutLooks(violation, second.head) ?? doubtAboutLayout(violation),
    })),
    ...[...gained, ...lost].map((violation) => ({ violation, doubt: 'it was new in only one of two loads' })),
  ];
  return { added, old: second.head.violations.length - latest.length };
}

export function newViolations({ base, head }: PageRound): Violation[] {
  const { lost, gained } = matchUp(base.violations, head.violations, ...SURE_KEYS);
  // An element that is still there and breaks the rule no more was mended, and excuses no other that took its place.
  const present = new Set(head.elements.map(identityOf));
  const edited = lost.filter(({ traits }) => !present.has(identityOf(traits)));
  return matchUp(edited, gained, ...LOOSE_KEYS).gained;
}

function matchViolations(before: Violation[], after: Violation[]): ReturnType<typeof matchUp<Violation>> {
  return matchUp(before, after, ...SURE_KEYS, ...LOOSE_KEYS);
}

/** A key holds within one rule and one tag, and an empty one matches nothing. */
function by(keyOf: (violation: Violation) => string): (violation: Violation) => string {
  return (violation) => {
    const key = keyOf(violation);
    return key && `${violation.rule} ${violation.traits.tag} ${key}`;
  };
}

/** Among look-alikes, the one that kept its place is paired first, so that the evidence points at the newcomer. */
const SURE_KEYS = [
  by(({ html, position }) => `${position} ${html}`),
  by(({ html }) => html),
  by(({ traits }) => identityOf(traits)),
];

const LOOSE_KEYS = [
  by(({ traits }) => traits.id),
  by(({ traits }) => (traits.purpose || traits.text) && `${traits.purpose} ${traits.text}`),
  by(({ position }) => position),
];

function identityOf({ tag, id, classes, purpose, text }: Traits): string {
  return JSON.stringify([tag, id, classes, purpose, text]);
}

function whyUnchecked({ status, isBlank, withheld }: PageAudit): string | undefined {
  if (status >= 400) return `it answers with ${status}`;
  if (!isBlank) return undefined;
  return withheld.length > 0 ? `it is blank without what it loads from ${listOf(withheld)}` : 'it is blank';
}

/** Why a violation that only the head shows may still not be the change's doing. A page that the base lacks is new. */
function doubtAbout({ base, head }: PageRound): string | undefined {
  const hosts = head.withheld.filter((host) => !base.withheld.includes(host));
  if (hosts.length > 0) return `the head was checked without what it loads from ${listOf(hosts)}`;
  if (base.status === 404) return undefined;
  const unseen = whyUnchecked(base);
  if (unseen) return `on the base ${unseen}`;
  return base.landedOn === head.landedOn
    ? undefined
    : `the base leads to ${base.landedOn}, the head to ${head.landedOn}`;
}

function doubtAboutLooks({ rule }: Violation, { withheld }: PageAudit): string | undefined {
  if (withheld.length === 0 || !RULES_OF_LOOKS.includes(rule)) return undefined;
  return `the page may look different with what it loads from ${listOf(withheld)}`;
}

export function byImpact(a: Pick<Violation, 'impact'>, b: Pick<Violation, 'impact'>): number {
  return IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact);
}

const SIGN_IN = /\b(log[-_]?in|sign[-_]?in|auth)\b/i;

/** Whether a redirect ended on another page than the one asked for. `/en/cart/` is still `/cart`. */
export function isDiverted(path: string, { landedOn }: PageAudit): boolean {
  const asked = new URL(`http://localhost${path}`).pathname.replace(/(\/index)?(\.html?)?\/?$/, '');
  return !landedOn.includes(asked) || (SIGN_IN.test(landedOn) && !SIGN_IN.test(asked));
}
