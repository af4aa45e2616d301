// The URL holds the view. Links, buttons and fields only change the URL; the server draws what it names.
(function () {
  const loopscope = (window.loopscope = window.loopscope || {});
  const KEPT_ACROSS_PAGES = ["cell", "protocol"];
  const set = (loopscope.set = (id, props) => window.dash_clientside.set_props(id, props));
  // The address of one of the app's own paths, such as "/models", under the server's URL prefix.
  const PREFIX = document.documentElement.dataset.prefix || "";
  loopscope.url = (path) => PREFIX + path;
  const ROOT = location.origin + PREFIX;
  let arriving = location.hash.slice(1); // the panel to scroll to once it is drawn
  let unanswered = null; // the action that the server is working on

  const currentPath = () => "/" + location.pathname.split("/").slice(PREFIX.split("/").length).join("/");

  function announce() {
    const query = Object.fromEntries(new URLSearchParams(location.search));
    set("location", { data: { path: currentPath(), query } });
    document.querySelectorAll("nav a").forEach((link) => (link.ariaCurrent = unprefixed(link) === currentPath() ? "page" : null));
  }
  // What was asked while the server was away got no answer.
  loopscope.resume = function () {
    unanswered = null;
    announce();
  };

  // An address without a path changes the current view; an empty value removes a parameter.
  loopscope.go = function (address, replace) {
    const target = new URL(address, location.href);
    const current = new URLSearchParams(location.search);
    const samePage = !address.startsWith("/");
    const query = new URLSearchParams([...current].filter(([name]) => samePage || KEPT_ACROSS_PAGES.includes(name)));
    target.searchParams.forEach((value, name) => (value ? query.set(name, value) : query.delete(name)));
    const search = query.toString().replace(/%3A/g, ":").replace(/%2C/g, ",");
    const url = (samePage ? location.pathname : loopscope.url(target.pathname)) + (search ? "?" + search : "") + target.hash;
    if (url !== location.pathname + location.search + location.hash) history[replace ? "replaceState" : "pushState"](null, "", url);
    arriving = target.hash.slice(1);
    if (!samePage) window.scrollTo(0, 0);
    set("problem", { children: "" });
    announce();
    settle();
  };
  loopscope.follow = function (acted) {
    if (!acted) return;
    unanswered = null;
    if (acted.go) loopscope.go(acted.go, acted.instead);
    loopscope.pollNow();
  };

  function act(call) {
    if (call === unanswered) return;
    unanswered = call;
    set("action", { data: { call: JSON.parse(call), at: Date.now() } });
  }

  // The browser counts clicks by time and place, so a second one is known even if another row has moved beneath it.
  // Buttons that only move the view may be pressed as fast as one likes.
  const ACTING = "[data-action], button:not([data-go], [data-move], #theme)";
  let firstClickActed = false;
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  window.addEventListener(
    "click",
    (event) => {
      if (event.detail <= 1) firstClickActed = Boolean(event.target.closest(ACTING));
      else if (firstClickActed) swallow(event);
    },
    true,
  );
  window.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.target.closest(ACTING) && swallow(event), true);

  // A button's address was made for the list as last drawn; quick clicks must build on each other.
  function toggled(button) {
    const name = button.dataset.toggles;
    const items = (text) => (text || "").split(",").filter(Boolean);
    const now = new URLSearchParams(location.search).get(name);
    if (now === null) return button.dataset.go;
    const item = button.dataset.item;
    const after = items(now).includes(item) ? items(now).filter((each) => each !== item) : [...items(now), item];
    return "?" + new URLSearchParams({ [name]: after.join(",") || "," });
  }

  // Pages write links without the prefix. The browser needs it for a download, a new tab or a copied link.
  function prefixLinks() {
    document.querySelectorAll('a[href^="/"]').forEach((link) => (link.href = ROOT + link.getAttribute("href")));
  }
  function unprefixed(link) {
    const address = link.getAttribute("href");
    return address.startsWith(ROOT + "/") ? address.slice(ROOT.length) : address;
  }

  document.addEventListener("click", (event) => {
    document.querySelectorAll("details.export[open]").forEach((menu) => menu.contains(event.target) || (menu.open = false));
    const element = event.target.closest("a[href]:not([download]), [data-go], [data-action], #theme");
    if (!element || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (element.id === "theme") {
      localStorage.theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
      applyTheme();
    } else if (element.dataset.action) {
      act(element.dataset.action);
    } else {
      loopscope.go(element.dataset.toggles ? toggled(element) : element.dataset.go || unprefixed(element));
    }
  });

  function findGene(box) {
    if (!box.value.trim()) return;
    loopscope.go((currentPath() === "/browser" ? "?" : "/browser?") + new URLSearchParams({ locus: box.value.trim() }));
    box.select();
  }
  document.addEventListener("keydown", (event) => event.key === "Enter" && event.target.id === "gene-search" && findGene(event.target));
  document.addEventListener("input", (event) => {
    const pickedFromList = event.isTrusted && [undefined, "insertReplacementText"].includes(event.inputType);
    if (event.target.id === "gene-search" && pickedFromList) findGene(event.target);
  });

  // A "More" stays as the user left it, though its section is drawn again.
  const unfolded = new Set();
  const foldName = (fold) => currentPath() + fold.closest("section").id;
  document.addEventListener("click", (event) => {
    const fold = event.target.closest(".more summary")?.parentElement;
    if (fold) fold.open ? unfolded.delete(foldName(fold)) : unfolded.add(foldName(fold));
  });

  window.addEventListener("popstate", announce);

  window.dashAgGridFunctions = {
    followRow: ({ data, event }) => data && data._link && (!event.key || event.key === "Enter") && loopscope.go(data._link),
  };

  function applyTheme() {
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    document.documentElement.dataset.theme = localStorage.theme || (dark ? "dark" : "light");
  }
  applyTheme();

  let started = false;
  function settle() {
    if (!started && document.getElementById("jobs")) {
      started = true;
      announce();
      loopscope.pollNow();
    }
    document.querySelectorAll(".more details").forEach((fold) => (fold.open = unfolded.has(foldName(fold))));
    if (PREFIX) prefixLinks();
    document.querySelectorAll("select[data-value]").forEach((menu) => {
      if (menu.shown !== menu.dataset.value + menu.name) menu.value = menu.dataset.value;
      menu.shown = menu.dataset.value + menu.name;
    });
    const panel = arriving && document.getElementById(arriving);
    if (panel) {
      arriving = "";
      panel.tabIndex = -1;
      panel.focus({ preventScroll: true });
      panel.scrollIntoView();
    }
  }
  new MutationObserver(settle).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["data-value", "href"] });
})();
