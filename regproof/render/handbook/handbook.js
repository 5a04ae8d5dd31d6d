for (const source of document.querySelectorAll(".source")) {
  const button = source.querySelector("button");
  const latex = source.querySelector("pre");
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(latex.textContent);
      button.textContent = "Copied";
    } catch {
      // The browser withholds the clipboard: leave the text ready for the reader's own copy key.
      source.querySelector("details").open = true;
      getSelection().selectAllChildren(latex);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = label), 1500);
  });
}
