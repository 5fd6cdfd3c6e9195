// What a textarea lacks for writing Python: indentation and line numbers.
function makeEditor(area, check) {
  const INDENT = "    ";
  let tabIndents = false; // Tab passes through an editor that the reader has not started to use

  // Unlike setting the value, this can be undone with Ctrl + Z.
  const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
  const lineStart = (place) => area.value.slice(0, place).lastIndexOf("\n") + 1;
  const beforeCaret = () => area.value.slice(lineStart(area.selectionStart), area.selectionStart);

  function shiftLines(outwards) {
    const { selectionStart: start, selectionEnd: end, value } = area;
    const from = lineStart(start);
    const last = end > start ? end - 1 : end;
    const to = `${value}\n`.indexOf("\n", last);
    const old = value.slice(from, to);
    const shifted = outwards ? old.replace(/^ {1,4}/gm, "") : old.replace(/^(?=.)/gm, INDENT);
    if (shifted === old) return;
    area.setSelectionRange(from, to);
    type(shifted);
    const moved = Math.max(from, end + shifted.length - old.length);
    area.setSelectionRange(end > start ? from : moved, moved);
  }

  area.addEventListener("pointerdown", () => (tabIndents = true));
  area.addEventListener("blur", () => (tabIndents = false));
  area.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      check();
    } else if (event.key === "Tab" && tabIndents) {
      event.preventDefault();
      if (event.shiftKey || area.selectionEnd > area.selectionStart) shiftLines(event.shiftKey);
      else type(INDENT.slice(beforeCaret().length % INDENT.length));
    } else if (!["Tab", "Shift"].includes(event.key)) {
      tabIndents = event.key !== "Escape";
    }
  });

  // A phone's keyboard sends these, and often no keys.
  area.addEventListener("beforeinput", (event) => {
    const line = beforeCaret();
    const onlyCaret = area.selectionStart === area.selectionEnd;
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      type(`\n${line.match(/^ */)[0]}${/:\s*$/.test(line) ? INDENT : ""}`);
    } else if (event.inputType === "deleteContentBackward" && onlyCaret && /^( {4})+$/.test(line)) {
      event.preventDefault();
      area.selectionStart -= INDENT.length;
      type("");
    }
  });

  return function show(code) {
    if (area.value !== code) area.value = code;
    const numbers = code.split("\n").map((_, place) => place + 1);
    area.rows = numbers.length + 1;
    area.previousElementSibling.textContent = numbers.join("\n");
  };
}
