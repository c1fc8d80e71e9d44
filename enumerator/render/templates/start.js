byId("sections").append(...data.sections.map(section));
if (cells.size) startExplorer();

addEventListener("popstate", readAddress);
// A browser may put back what the controls held before a reload, and does so before this event.
addEventListener("pageshow", readAddress);
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    printing = event === "beforeprint";
    paint();
  });
}
readAddress();
