// The URL holds the view. Links, buttons and fields only change the URL; the server draws what it names.
(function () {
  const loopscope = (window.loopscope = window.loopscope || {});
  const KEPT_ACROSS_PAGES = ["cell", "protocol"];
  const set = (loopscope.set = (id, props) => window.dash_clientside.set_props(id, props));
  // The address of one of the app's own paths, such as "/models", under the server's URL prefix.
  const PREFIX = document.documentElement.dataset.prefix || "";
  loopscope.url = (path) => PREFIX + path;
  const ROOT = location.origin + PREFIX;
  let arriving = null; // the panel to scroll to once it is drawn

  function announce() {
    const query = Object.fromEntries(new URLSearchParams(location.search));
    const path = "/" + location.pathname.split("/").slice(PREFIX.split("/").length).join("/");
    set("location", { data: { path, query } });
  }

  // An address without a path changes the current view; an empty value removes a parameter.
  loopscope.go = function (address, replace) {
    const target = new URL(address, location.href);
    const current = new URLSearchParams(location.search);
    const samePage = !address.startsWith("/");
    const query = new URLSearchParams([...current].filter(([name]) => samePage || KEPT_ACROSS_PAGES.includes(name)));
    target.searchParams.forEach((value, name) => (value ? query.set(name, value) : query.delete(name)));
    const search = query.toString().replace(/%3A/g, ":").replace(/%2C/g, ",");
    const url = (samePage ? location.pathname : loopscope.url(target.pathname)) + (search ? "?" + search : "");
    if (url !== location.pathname + location.search) history[replace ? "replaceState" : "pushState"](null, "", url);
    arriving = target.hash.slice(1) || null;
    if (!samePage) window.scrollTo(0, 0);
    set("problem", { children: "" });
    announce();
    settle();
  };
  loopscope.follow = (acted) => acted && acted.go && loopscope.go(acted.go, acted.instead);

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
      set("action", { data: { call: JSON.parse(element.dataset.action), at: Date.now() } });
    } else {
      loopscope.go(element.dataset.toggles ? toggled(element) : element.dataset.go || unprefixed(element));
    }
  });

  function submit(field) {
    if (field.name && field.closest(".control")) loopscope.go("?" + new URLSearchParams({ [field.name]: field.value }));
  }
  document.addEventListener("change", (event) => submit(event.target));
  document.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && submit(event.target));
  document.addEventListener("input", (event) => {
    const reading = event.target.type === "range" && event.target.closest(".field").querySelector("output");
    if (reading) reading.firstChild.nodeValue = event.target.value;
  });
  document.addEventListener("focusin", (event) => event.target.id === "field-locus" && event.target.select());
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
    if (!started && document.getElementById("app")) {
      started = true;
      announce();
    }
    if (PREFIX) prefixLinks();
    document.querySelectorAll("select[data-value]").forEach((menu) => {
      if (menu.shown !== menu.dataset.value + menu.name) menu.value = menu.dataset.value;
      menu.shown = menu.dataset.value + menu.name;
    });
    const panel = arriving && document.getElementById(arriving);
    if (panel) {
      arriving = null;
      panel.scrollIntoView({ behavior: "smooth", block: "center" });
    }
  }
  new MutationObserver(settle).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["data-value", "href"] });
})();
