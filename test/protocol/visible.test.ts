import fc from "fast-check";
import { expect, test } from "vitest";
import { markHidden, markHiddenInLine } from "../../src-main/protocol/visible.ts";

test("D10: direction-changing, invisible and control characters are spelled out", () => {
  expect(markHidden("report\u202Efdp.exe")).toBe("report⟨U+202E⟩fdp.exe");
  expect(markHidden("a\u200Bb\u200Dc\u3164\u{E0041}")).toBe("a⟨U+200B⟩b⟨U+200D⟩c⟨U+3164⟩⟨U+E0041⟩");
  expect(markHidden("\x1b[2Jsafe\r\x9b")).toBe("⟨U+001B⟩[2Jsafe⟨U+000D⟩⟨U+009B⟩");
  expect(markHiddenInLine("a\nb\tc")).toBe("a⟨U+000A⟩b⟨U+0009⟩c");
});

test("ordinary text of any script, and emoji, stay as they are", () => {
  const text = "天氣𠮷🙂 שלום café\n\t👩🏽‍💻 ❤️ 1️⃣";
  expect(markHidden(text)).toBe(text);
});

test("no control or direction-changing character survives, whatever surrounds it", () => {
  const unit = fc.oneof(
    fc.string({ unit: "binary", maxLength: 1 }),
    fc.constantFrom(..."\x1b\u202E\u2066\u200D🙂\uFE0F"),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => !/[\p{Cc}\p{Bidi_Control}]/u.test(markHiddenInLine(text))),
    { seed: 1 },
  );
});
