import type { Language } from '../language.ts';
import { nodeTypes } from '../tree.ts';
import { javascript } from './javascript.ts';

export const typescript: Language = {
  ...javascript,
  grammars: [
    [/\.[cm]?ts$/i, 'tree-sitter-typescript/tree-sitter-typescript.wasm'],
    [/\.tsx$/i, 'tree-sitter-typescript/tree-sitter-tsx.wasm'],
  ],
  inert: nodeTypes(`import_statement export_clause hash_bang_line interface_declaration type_alias_declaration
    type_annotation type_parameters ambient_declaration function_signature method_signature abstract_method_signature`),
  faults: {
    ...javascript.faults,
    otherValues: [
      [/^boolean$/, '!(@@)'],
      [/^/, '(undefined as never)'],
    ],
  },
};
