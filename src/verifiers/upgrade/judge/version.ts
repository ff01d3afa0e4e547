import { Modules } from '../code/modules.ts';
import { type Lookup, shapeOf } from '../code/shape.ts';
import { type PackageVocabulary, readVocabulary } from '../code/vocabulary.ts';
import { ts } from '../compiler.ts';
import type { InstalledPackages } from '../installation.ts';
import { remember } from '../remember.ts';
import type { Declared } from '../uses/declared.ts';
import type { Load, Use } from '../uses/use.ts';

/** The two witnesses for one version of a package: its type declarations and its JavaScript. */
export class PackageVersion {
  readonly number: string;
  readonly declared: Declared;
  readonly modules: Modules;
  readonly #values = new Map<Use, Lookup>();
  readonly #vocabularies = new Map<string, PackageVocabulary>();

  constructor(side: InstalledPackages, declared: Declared) {
    this.number = side.main.version;
    this.declared = declared;
    this.modules = new Modules(side);
  }

  /** What the JavaScript says the use gives. */
  value(use: Use): Lookup {
    return remember(this.#values, use, () => {
      if (use.step === 'load') return this.modules.loaded(this.modules.entry(use.load), use.load.mode);
      if (use.step === 'given' || use.step === 'computed') return 'unknown';
      const parent = shapeOf(this.value(use.parent));
      if (use.step === 'member') return parent.member(use.name);
      if (use.step === 'call') return (ts.isNewExpression(use.node) && parent.instance?.()) || 'unknown';
      const inner = parent.member('default');
      return inner === 'absent' ? parent : inner;
    });
  }

  /** Of the code behind an import, and of the dependencies named in `others`. */
  vocabulary(load: Load, others: string[] = []): PackageVocabulary {
    const entry = this.modules.entry(load);
    return remember(this.#vocabularies, [entry, ...others].join('\0'), () =>
      readVocabulary(this.modules.reachable(entry ? [entry] : [], new Set(others))),
    );
  }
}

export interface Versions {
  before: PackageVersion;
  after: PackageVersion;
  /** The version numbers themselves allow a break. */
  major: boolean;
  /** Member names that the project assigns, and which may thus be its own. */
  assigned: ReadonlySet<string>;
}
