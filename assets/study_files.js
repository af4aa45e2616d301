// The Data page's table of files. The server works out the hints; this only shows them.
(function () {
  const loopscope = (window.loopscope = window.loopscope || {});
  let hints = { groups: {}, lacking: [] };
  let revealed = null; // the first new file that was last scrolled to, so that later edits do not scroll again

  const lifts = ({ data }) => ["loops", "read pairs"].includes(data.role);

  loopscope.showHints = function (given) {
    if (!given) return;
    hints = given;
    window.dash_ag_grid.getApiAsync("study-files").then((grid) => grid.refreshCells({ force: true }), () => {});
  };

  window.dashAgGridFunctions = Object.assign(window.dashAgGridFunctions || {}, {
    studyCellLacks: ({ data, colDef }) => hints.lacking.some(([file, field]) => file === data.file && field === colDef.field),

    studyFileLifts: lifts,

    studyCellText({ value, data, colDef }) {
      if (!data) return value || (colDef.field === "group" ? "by name" : "nothing"); // an option of the cell's menu
      if (colDef.field === "liftover") return lifts({ data }) ? (value || "").split("/").pop() || "nothing" : "";
      if (colDef.field === "track") return ["track", "not used"].includes(data.role) ? value : "";
      if (data.role !== "track" || !data.track) return "";
      const told = Object.hasOwn(hints.groups, data.track) ? hints.groups[data.track] : "";
      return value || `${told} (by name)`;
    },

    studyFilesUsedAs({ api }, role) {
      const values = [""];
      api.forEachNode(({ data }) => data.role === role && values.push(data.file));
      return { values };
    },

    showFreshRows({ api }) {
      const fresh = [];
      api.forEachNode((row) => row.data.fresh && fresh.push(row));
      if (!fresh.length || fresh[0].data.file === revealed) return;
      revealed = fresh[0].data.file;
      api.ensureIndexVisible(0, "top");
    },
  });
})();
