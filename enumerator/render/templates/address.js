// The view lives in the address. A control only changes it, and everything is then drawn from it.

const painters = [];
let view = new URLSearchParams(), lastControl = null;

function paint() {
  for (const painter of painters) painter();
}

function readAddress() {
  view = new URLSearchParams(location.hash.slice(1));
  lastControl = null;
  paint();
}

function preview(values) {
  for (const [name, value] of Object.entries(values)) {
    if (value === "") view.delete(name);
    else view.set(name, value);
  }
  paint();
}

// A run of changes by one `control`, such as typing, is one step for Back.
function change(values, control = null) {
  preview(values);
  if (String(view) === location.hash.slice(1)) return;
  history[control && control === lastControl ? "replaceState" : "pushState"](null, "", `#${view}`);
  lastControl = control;
}
