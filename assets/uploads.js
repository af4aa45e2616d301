// Sends chosen files in pieces, so that neither the browser nor the server holds a large one in memory.
(function () {
  const PIECE = 16 * 2 ** 20;

  function transferId() {
    const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }

  async function send(file, say) {
    const transfer = transferId();
    for (let offset = 0; ; offset += PIECE) {
      say(`Uploading ${file.name}: ${Math.round((100 * offset) / Math.max(file.size, 1))}%`);
      const query = new URLSearchParams({ name: file.name, size: file.size, offset });
      const answer = await fetch(window.loopscope.url(`/upload/${transfer}?${query}`), { method: "PUT", body: file.slice(offset, offset + PIECE) });
      if (!answer.ok) throw new Error(await answer.text());
      const { file: stored } = await answer.json();
      if (stored) return stored;
    }
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-upload]");
    if (!button) return;
    const { set } = window.loopscope;
    const say = (text) => set("upload-status", { children: text });
    const purpose = button.dataset.upload;
    const picker = Object.assign(document.createElement("input"), { type: "file", multiple: purpose === "study" });
    picker.onchange = async () => {
      const files = [];
      const problems = [];
      for (const file of picker.files) await send(file, say).then((name) => files.push(name), (error) => problems.push(error.message));
      say(problems.join(" ") || `Uploaded ${files.length} file${files.length === 1 ? "" : "s"}.`);
      if (purpose === "study") set("uploaded", { data: files });
      else if (files.length) set("action", { data: { call: [purpose, files[0]], at: Date.now() } });
    };
    picker.click();
  });
})();
