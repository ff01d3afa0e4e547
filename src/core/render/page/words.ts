import type { Level } from '../../model/level.ts';
import { count } from '../../model/words.ts';

const LEVEL_NAMES: Record<Level, string> = {
  assisted: 'Assisted',
  supervised: 'Supervised',
  hands_off: 'Hands-off',
};

/** A later release may write a level that this one does not know. */
export function levelName(level: Level): string {
  return LEVEL_NAMES[level] ?? level;
}

export function numeral(n: number): string {
  return count(n, '', '').trimEnd();
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?…]$/.test(text) ? '' : '.'}`;
}

/** Rounded up, so that the page never promises more than the record does. */
export function boundPercent(rate: number): string {
  return `${(Math.ceil(rate * 1000 - 1e-6) / 10).toFixed(1)}%`;
}

export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 1) return 'under a minute';
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 600 && minutes % 60 > 0) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

/** In UTC, as the parts of "3 Feb 2026, 14:05:09". */
export function dateParts(time: string | number | Date): Record<'day' | 'month' | 'year' | 'clock', string> {
  const [, day = '', month = '', year = '', clock = ''] = new Date(time).toUTCString().split(' ');
  return { day: day.replace(/^0/, ''), month, year, clock };
}

export function moment(time: string | number): string {
  const { day, month, year, clock } = dateParts(time);
  return `${day} ${month} ${year}, ${clock.slice(0, 5)}`;
}
