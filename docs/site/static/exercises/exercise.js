// An exercise's buttons. docs/site/exercise_html.py writes its HTML.
for (const box of document.querySelectorAll(".exercise")) {
  const { name } = box.dataset;
  const part = (key) => box.querySelector(`[data-${key}]`);
  const button = (action) => box.querySelector(`[data-do=${action}]`);
  const area = box.querySelector("textarea");
  const stub = area.defaultValue;
  const hints = box.querySelectorAll("[data-hint]");
  const showCode = makeEditor(area, check);

  // An untouched stub is not stored, so a new edition can replace it.
  const answer = () => (area.value === stub ? null : area.value);

  async function check() {
    const checked = answer();
    const reply = await python.ask({ name, answers: work.answers() }, box);
    if (!reply) return;
    part("result").innerHTML = reply.html; // lrlib has escaped the reader's text
    if (reply.printed) {
      const printed = Object.assign(document.createElement("pre"), { textContent: reply.printed });
      part("result").append("Your code printed:", printed);
    }
    if (reply.status === "unattempted") return;
    work.set(name, { verdict: reply.status, checked, ...(reply.status === "passed" && { stub }) });
    work.set("course", { latest: name });
  }

  // The code that leaves the editor is put aside, so one more press brings it back.
  function swapFor(code) {
    work.set(name, { other: answer(), code, stub });
    part("result").textContent = "";
    area.focus();
  }

  area.addEventListener("input", () => {
    const begun = work.get("code", name) !== null;
    work.set(name, { code: answer(), ...(!begun && { stub }) });
  });
  button("check").onclick = check;
  button("restart").onclick = () => {
    const warning = "The code that you put aside earlier will be lost. Start again anyway?";
    if (work.get("other", name) === null || confirm(warning)) swapFor(null);
  };
  button("restore").onclick = () => swapFor(work.get("other", name));
  button("hint").onclick = () => {
    const next = hints[part("hints").childElementCount];
    if (next) part("hints").append(next.content.cloneNode(true));
    button("hint").ariaDisabled = part("hints").childElementCount === hints.length;
  };
  button("solution").onclick = () => {
    const opening = !part("solution").hasChildNodes();
    part("solution").replaceChildren(...(opening ? [part("ours").content.cloneNode(true)] : []));
    button("solution").ariaExpanded = opening;
  };

  work.watch(() => {
    const code = work.get("code", name);
    showCode(code ?? stub);
    part("verdict").textContent = work.verdict(name);
    part("changed").hidden = code === null || work.get("stub", name) === stub;
    part("unsaved").hidden = work.isSafe(name);
    button("restart").disabled = code === null;
    button("restore").hidden = work.get("other", name) === null;
  });
}
