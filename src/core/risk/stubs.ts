/** The forms in which the usual mocking libraries replace an answer. */
const STUBS = [
  /(?<![\w.])patch(?:\.\w+)?\(|\b(?:mock|mocker)\.(?:patch|method)\b|\bmonkeypatch\.set(?:attr|item)\b/,
  /\.(?:return_value|side_effect)\s*=(?!=)/,
  /\b(?:jest|vi)\.(?:mock|doMock|stubGlobal)\(|\bsinon\.(?:stub|replace)\(\w|\.\w+ = (?:jest|vi)\.fn\(/,
  /\.(?:mock(?:ReturnValue|ResolvedValue|RejectedValue|Implementation)\w*|returns?Value|stubs?)\b/,
  /(?:\.|->)(?:thenReturn|thenAnswer|and_?[rR]eturn|willReturn|Returns(?:Async)?)\b|\bdo(?:Return|Answer)\(/,
  /\ballow(?:_any_instance_of)?\(.*\)\.to receive|\b(?:every|coEvery) \{.*\} (?:returns|answers)\b/,
];
const MAKES_A_MOCK = /^\s*(?:const|let|var) \w+ = (?:jest|vi)\.fn\(/;

/** Which form of stub the line holds. A mock that it only makes replaces nothing yet. */
export function stubIn(code: string): string | undefined {
  return MAKES_A_MOCK.test(code) ? undefined : STUBS.find((stub) => stub.test(code))?.source;
}
