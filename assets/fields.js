// Fields send their text to the URL. The answer draws them again, which must not disturb whoever is typing by then.
(function () {
  const loopscope = (window.loopscope = window.loopscope || {});
  const PLACES = "#field-locus, #field-region, #gene-search"; // typed afresh, not edited
  const isField = (element) => element.name && element.closest(".control");
  const isText = (element) => isField(element) && element.type === "text";
  let draft = null; // text that is typed but not sent, with its field and caret
  let focused = null; // the control that had the keyboard, and how to find it after a drawing

  function submit(field) {
    draft = null;
    const cleared = (field.dataset.clears || "").split(" ").filter(Boolean).map((name) => [name, ""]);
    loopscope.go("?" + new URLSearchParams([[field.name, field.value], ...cleared]));
  }

  function selectorOf(element) {
    if (element.id) return "#" + CSS.escape(element.id);
    if (element.name) return `[name="${CSS.escape(element.name)}"]`;
    const name = ["data-item", "data-go", "data-move"].find((each) => element.hasAttribute(each));
    return name && `[${name}="${CSS.escape(element.getAttribute(name))}"]`;
  }

  document.addEventListener("input", ({ target, isTrusted, inputType }) => {
    if (isText(target) && isTrusted) {
      draft = { id: target.id, text: target.value, caret: target.selectionEnd };
      if ([undefined, "insertReplacementText"].includes(inputType)) submit(target); // a suggestion was picked
    }
    const reading = target.type === "range" && target.closest(".field").querySelector("output");
    if (reading) reading.firstChild.nodeValue = target.value;
  }, true);
  document.addEventListener("change", ({ target }) => isField(target) && !isText(target) && submit(target));
  document.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Enter" || !target.matches("input") || !isField(target)) return;
    submit(target);
    if (target.matches(PLACES)) target.select();
  });
  document.addEventListener("focusin", ({ target }) => {
    const section = target.closest("main > section");
    focused = section && { element: target, section, selector: selectorOf(target), text: target.value, path: location.pathname };
    if (target.matches(PLACES) && !draft) target.select();
  });
  // A field also loses the focus as it is replaced, and only afterwards can that be told from the user leaving it.
  document.addEventListener("focusout", ({ target }) =>
    queueMicrotask(() => {
      if (!target.isConnected || document.activeElement === target) return;
      if (focused?.element === target) focused = null;
      if (draft?.id === target.id) submit(target);
    }),
  );

  function restoreDraft(field) {
    const { text, caret } = draft;
    // React notices a new value only if it comes through the native setter, with an event.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.setSelectionRange(caret, caret);
  }

  function afterDrawing() {
    if (focused && !focused.element.isConnected) {
      const { section, selector, path } = focused;
      focused = null;
      if (selector && path === location.pathname) section.querySelector(selector)?.focus({ preventScroll: true });
      if (!focused) draft = null;
    }
    const field = focused?.element;
    if (!field || !isText(field)) return;
    if (draft) {
      if (field.value !== draft.text) restoreDraft(field);
    } else if (field.value !== focused.text && field.matches(PLACES)) {
      field.select();
    }
    focused.text = field.value;
  }
  new MutationObserver(afterDrawing).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["value"] });
})();
