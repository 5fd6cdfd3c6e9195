// The reader's own progress, where the notebook calls progress(), and their answers as a file.
for (const box of document.querySelectorAll(".your-progress")) {
  const namesIn = (count) => count.dataset.count.split(" ").filter(Boolean);
  const hasPassed = (name) => work.get("verdict", name) === "passed";
  const course = [...box.querySelectorAll("[data-chapter]")].flatMap((row) =>
    namesIn(row.querySelector("[data-count]")).map((name) => ({ name, page: row.firstChild.href })),
  );

  // A reader may skip exercises, so look first from the chapter where they last worked.
  function nextExercise() {
    const latest = course.find(({ name }) => name === work.get("latest", "course"));
    const left = course.filter(({ name }) => !hasPassed(name));
    return left.find(({ page }) => page >= latest?.page) ?? left[0];
  }

  work.watch(() => {
    for (const count of box.querySelectorAll("[data-count]")) {
      const names = namesIn(count);
      count.textContent = `${names.filter(hasPassed).length} of ${names.length} passed.`;
    }
    for (const mark of box.querySelectorAll("[data-verdict-of]")) {
      mark.textContent = work.verdict(mark.dataset.verdictOf) || "○ Not checked";
    }
    const [advice, next] = [box.querySelector("[data-next]"), nextExercise()];
    advice.hidden = !next;
    if (next) {
      const href = `${next.page}#exercise-${next.name}`;
      Object.assign(advice.querySelector("a"), { href, textContent: next.name });
    }
  });

  box.querySelector("[data-do=download]").onclick = async () => {
    const [answers, result] = [work.answers(), box.querySelector("[data-result]")];
    if (!Object.keys(answers).length) {
      result.textContent = "You have not written an answer yet.";
      return;
    }
    const notebook = await python.ask({ answers }, box);
    if (!notebook) return;
    const href = URL.createObjectURL(new Blob([notebook], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: "my-answers.ipynb" }).click();
    result.textContent = "Look for my-answers.ipynb in your downloads. It has every chapter's answers.";
  };
}
