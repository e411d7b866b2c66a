/** The words after an opening fence that name a language. Any other is the code's first line. */
const LANGUAGES = new Set(
  `arduino asm bash bat c c# c++ cc clojure cmake cmd conf console cpp cs csharp css csv cuda dart
  diff docker dockerfile dotenv elixir env erlang fish go golang gql gradle graphql groovy h haskell
  hcl hpp html http ini java javascript jinja js json json5 jsonc jsonl jsx julia kotlin kt latex
  less lisp log lua make makefile markdown math matlab md mermaid mjs mysql nginx nix objc
  objectivec ocaml output patch perl php pl plain plaintext postgresql powershell properties proto
  protobuf ps1 psql py python python3 r rb regex rs rst ruby rust sass scala scheme scss sh shell
  solidity sql sqlite svelte svg swift terraform tex text tf toml ts tsv tsx txt typescript vb vbnet
  vim vue wasm xml yaml yml zig zsh`.split(/\s+/),
);

/** `info` is the rest of the fence's line, which may add attributes: `py title="a.py"`. */
export function languageIn(info: string): string | undefined {
  const word = /^([\w#+]+)(?:$|:\S+$|\s*\{|\s+\w+=)/.exec(info)?.[1]?.toLowerCase();
  return word && LANGUAGES.has(word) ? word : undefined;
}
