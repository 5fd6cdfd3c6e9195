// For as long as the page is being printed: every answer unfolded, every picture there, on white.
{
  let undo = [];

  function setWhilePrinting(object, property, value) {
    const before = object[property];
    undo.push(() => (object[property] = before));
    object[property] = value;
  }

  addEventListener("beforeprint", () => {
    for (const folded of document.querySelectorAll("article details")) {
      setWhilePrinting(folded, "open", true);
    }
    for (const picture of document.images) picture.loading = "eager";
    setWhilePrinting(document.documentElement.dataset, "theme", "light");
  });

  addEventListener("afterprint", () => {
    undo.reverse().forEach((step) => step());
    undo = [];
  });
}
