// What a page needs of the browser beyond Streamlit: links and keys, history, and scrolling.
export default function ({ setTriggerValue }) {
  const listening = new AbortController();
  const listen = (action, react) =>
    addEventListener(action, react, { capture: true, signal: listening.signal });

  // A link is followed by the server, without a reload. A new tab opens it as usual.
  listen("click", (event) => {
    const link = event.target.closest?.("a[data-link]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const isSelecting = !getSelection().isCollapsed && getSelection().containsNode(link, true);
    if (!isSelecting) setTriggerValue("link", link.dataset.link);
  });
  listen("keydown", (event) => {
    // A list keeps the focus after a choice. While it is shut, it has no use for the keys.
    const field = event.target.closest?.("input, textarea, [role=listbox]");
    const isTyping = field && field.ariaExpanded !== "false";
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (isTyping || hasModifier || document.querySelector("[role=dialog]")) return;
    const button = document.querySelector(`a[data-key="${CSS.escape(event.key)}"]`);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  });

  // Streamlit makes a step of history for each write to the address: up to three for one click.
  // Here the first write after a click or a key makes the step, and the others amend it.
  if (!window.sumcurveHistory) {
    window.sumcurveHistory = true;
    const push = history.pushState.bind(history);
    let isStepDue = false;
    for (const action of ["pointerup", "click", "keydown"]) {
      addEventListener(action, () => (isStepDue = true), true);
    }
    addEventListener("popstate", () => (isStepDue = false));
    history.pushState = (...step) => {
      isStepDue ? push(...step) : history.replaceState(...step);
      isStepDue = false;
    };
  }

  // A card scrolls to its first lit passage, once for each time that it is drawn.
  const revealed = new WeakSet();
  const reveal = () => {
    for (const body of document.querySelectorAll(".sc-card-body")) {
      const lit = body.querySelector(".sc-passage.sc-lit");
      if (!lit || revealed.has(lit)) continue;
      revealed.add(lit);
      body.scrollTop = lit.offsetTop - 30;
    }
  };
  const redrawing = new MutationObserver(reveal);
  redrawing.observe(document.body, { childList: true, subtree: true });
  reveal();
  return () => (listening.abort(), redrawing.disconnect());
}
