// Printing does not wait for a picture, so fetch the lazy ones once the rest of the page is there.
addEventListener("load", async () => {
  for (const picture of document.querySelectorAll("article img")) {
    if (!picture.offsetParent) continue; // a lab's other frames are hidden
    picture.loading = "eager";
    if (!picture.complete) await new Promise((next) => (picture.onload = picture.onerror = next));
  }
});

// For as long as the page is being printed: every answer unfolded, on white.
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
    setWhilePrinting(document.documentElement.dataset, "theme", "light");
  });

  addEventListener("afterprint", () => {
    undo.reverse().forEach((step) => step());
    undo = [];
  });
}
