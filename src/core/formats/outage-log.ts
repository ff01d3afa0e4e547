/** What a job died of is at its end, before `after_script` and the upload of its artifacts. */
const MAX_TAIL_LINES = 80;
const MAX_LINE_LENGTH = 600;

const HTTP = String.raw`\b(429|50[0234])\b`;
const NETWORK = [
  'ECONNRESET|ETIMEDOUT|ESOCKETTIMEDOUT|EAI_AGAIN|ENOTFOUND|ERR_SOCKET_TIMEOUT',
  'timed out|i/o timeout|TLS handshake timeout|connection reset',
  "(could not|couldn't) resolve host|temporary failure (resolving|in name resolution)",
  'service unavailable|bad gateway|gateway time-?out|too ?many ?requests|internal server error',
].join('|');

/** A tool's own words for a failed download. A test that only prints "503" has none of them. */
const DOWNLOAD = [
  'npm (ERR!|error) (code|network|\\d{3} )|ERR_PNPM_(META_)?FETCH|YN0035|error (An unexpected error occurred|Error): "?https?:',
  'ERROR: (HTTP error|Could not install packages)|pip\\._vendor',
  'Failed to (fetch|download)|Could not (transfer artifact|GET|HEAD|fetch specs)|Gem::RemoteFetcher|Bundler::HTTPError',
  'go: \\S+: (reading|Get)|error NU1301|file could not be downloaded',
  'fatal: unable to access|curl: \\(\\d+\\)|Error response from daemon|failed to resolve source metadata',
].join('|');

const IS_DOWNLOAD = new RegExp(DOWNLOAD, 'i');
const IS_UNREACHABLE = new RegExp(`${HTTP}|\\bE(429|50[0234])\\b|_FETCH_(429|50[0234])|${NETWORK}`, 'i');
const IS_RETRIED = /\bwarn(ing)?\b|retrying/i;
const DISK_FULL = /no space left on device/i;
const COLOUR = /\p{Cc}\[[\d;]*[mK]/gu;

/** Why a failed job's log shows that its work never ran. The log is never quoted: its addresses can hold a token. */
export function outageIn(log: string): string | undefined {
  const tail = log
    .trimEnd()
    .split('\n')
    .slice(-MAX_TAIL_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH).replace(COLOUR, ''))
    .filter((line) => !IS_RETRIED.test(line));
  if (tail.some((line) => IS_DOWNLOAD.test(line) && IS_UNREACHABLE.test(line))) return 'a download failed';
  return tail.some((line) => DISK_FULL.test(line)) ? "the runner's disk was full" : undefined;
}
