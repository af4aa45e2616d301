// The Export menus. The server lays a figure out, Plotly draws it here, and the server gives it its printed size.
(function () {
  async function answered(address, options) {
    const answer = await fetch(address, options).catch(() => {
      throw new Error("The server does not answer. Start LoopScope again, and then export again.");
    });
    if (answer.ok) return answer;
    const explained = answer.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Error(explained ? await answer.text() : `The server answered with error ${answer.status}; its log has the details.`);
  }

  function save(content, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  async function drawn({ data, layout }, { image, scale }) {
    const size = { width: layout.width, height: layout.height, imageDataOnly: true };
    if (image !== "png") return Plotly.toImage({ data, layout }, { ...size, format: "svg" });
    const onWhite = { data, layout: { ...layout, paper_bgcolor: "white" } };
    const base64 = await Plotly.toImage(onWhite, { ...size, format: "png", scale: Number(scale) });
    if (base64.startsWith("data:")) return ""; // the canvas was too large; the server says what to do
    const text = atob(base64);
    return new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]);
  }

  async function saveImage(button) {
    const { image, width, figure: address } = button.dataset;
    const { figure, stem } = await (await answered(loopscope.url(address))).json();
    const body = await drawn(figure, button.dataset);
    const answer = await answered(loopscope.url(`/image/${width}.${image}`), { method: "POST", body });
    save(await answer.blob(), `${stem}.${image}`);
  }

  // A long table's filters and order, in the form in which the grid asks for its rows.
  async function gridState(grid) {
    const api = await dash_ag_grid.getApiAsync(JSON.parse(grid.id));
    const sorted = api.getColumnState().filter((column) => column.sort);
    const sortModel = sorted.sort((a, b) => a.sortIndex - b.sortIndex).map(({ colId, sort }) => ({ colId, sort }));
    return JSON.stringify({ filterModel: api.getFilterModel(), sortModel });
  }

  async function saveTable(link) {
    const address = new URL(link.href);
    const grid = link.closest("figure").querySelector(".grid");
    if (grid) address.searchParams.set("grid", await gridState(grid));
    const answer = await answered(address);
    save(await answer.blob(), decodeURIComponent(answer.headers.get("X-File-Name")));
  }

  document.addEventListener("click", (event) => {
    const item = event.target.closest(".export [data-image], .export a[download]");
    if (!item) return;
    event.preventDefault();
    loopscope.set("problem", { children: "" });
    const saving = item.dataset.image ? saveImage(item) : saveTable(item);
    saving.catch((error) => loopscope.set("problem", { children: `The export failed. ${error.message}` }));
  });
})();
