export type Language = 'javascript' | 'python' | 'go' | 'java' | 'ruby' | 'rust';

const EXTENSIONS: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/i, 'javascript'],
  [/\.pyi?$/i, 'python'],
  [/\.go$/i, 'go'],
  [/\.java$/i, 'java'],
  [/\.(?:rb|rake)$/i, 'ruby'],
  [/\.rs$/i, 'rust'],
];

export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([pattern]) => pattern.test(path))?.[1];
}
