// Reports a click on a summary's sentence, and scrolls the source to the passages that are lit.
export default function ({ setTriggerValue }) {
  const choose = (event) => {
    const sentence = event.target.closest?.("[data-sentence]");
    const isAction = event.type === "click" ? getSelection().isCollapsed : event.key === "Enter";
    if (sentence && isAction) {
      const isChosen = sentence.classList.contains("sc-chosen");
      setTriggerValue("chosen", { sentence: isChosen ? null : sentence.dataset.sentence });
    }
  };
  let shown = null;
  const reveal = () => {
    const lit = document.querySelector(".sc-lit");
    if (lit && lit !== shown) lit.parentElement.scrollTop = lit.offsetTop - 30;
    shown = lit;
  };
  const listening = new AbortController();
  for (const action of ["click", "keydown"]) {
    document.addEventListener(action, choose, { signal: listening.signal });
  }
  const redrawing = new MutationObserver(reveal);
  redrawing.observe(document.body, { childList: true, subtree: true });
  reveal();
  return () => (listening.abort(), redrawing.disconnect());
}
