// The reader's work, kept in the browser under each exercise's name, which no edition changes.
// Fields: code; stub, which that code began as; other, put aside by Start again; verdict; checked,
// the code that got the verdict. Each has its own key, so two tabs never undo each other.
const work = (() => {
  const unsaved = new Map(); // what the browser refused to store
  const keyOf = (field, name) => `lrlib.${field}.${name}`;
  const changed = () => document.dispatchEvent(new Event("work"));

  function stored() {
    try {
      return localStorage;
    } catch {
      return null; // even looking at blocked storage throws
    }
  }

  function get(field, name) {
    const key = keyOf(field, name);
    return unsaved.has(key) ? unsaved.get(key) : (stored()?.getItem(key) ?? null);
  }

  function set(name, fields) {
    for (const [field, value] of Object.entries(fields)) {
      const key = keyOf(field, name);
      try {
        if (value === null) localStorage.removeItem(key);
        else localStorage.setItem(key, value);
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    }
    changed();
  }

  function answers() {
    const prefix = keyOf("code", "");
    const keys = [...Object.keys(stored() ?? {}), ...unsaved.keys()];
    const names = keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
    const pairs = names.map((name) => [name, get("code", name)]);
    return Object.fromEntries(pairs.filter(([, code]) => code !== null));
  }

  function verdict(name) {
    const heading = { passed: "✓ Passed", wrong: "✗ Not yet" }[get("verdict", name)];
    if (!heading) return "";
    return get("checked", name) === get("code", name) ? heading : `${heading} (changed since)`;
  }

  const isSafe = (name) => !unsaved.has(keyOf("code", name));

  addEventListener("storage", changed); // another tab has written
  addEventListener("pageshow", changed); // the Back button may bring an old page
  addEventListener("beforeunload", (event) => {
    if (!Object.keys(answers()).every(isSafe)) event.preventDefault();
  });

  function watch(show) {
    document.addEventListener("work", show);
    show();
  }

  return { get, set, answers, verdict, isSafe, watch };
})();
