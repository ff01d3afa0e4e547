import { InvalidArgumentError } from '@commander-js/extra-typings';

export function wholeNumber(text: string): number {
  if (!/^!?\d{1,15}$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text.replace('!', ''));
}
