// Tapping a picture by keyboard: the arrow keys move a ring over it, and Enter taps there.

const STEP = { plain: 0.025, shift: 0.1 }; // of the picture; a tile is about twice the smaller one
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function aimable(picture) {
  const ring = Object.assign(document.createElement("i"), { className: "aim" });
  let at = [0.5, 0.5];
  const show = () => {
    const box = picture.getBoundingClientRect();
    const holder = picture.matches("img") ? picture.parentElement : picture;
    const origin = holder.getBoundingClientRect();
    const [clientX, clientY] = [box.left + at[0] * box.width, box.top + at[1] * box.height];
    Object.assign(holder.appendChild(ring).style, { left: `${clientX - origin.left}px`, top: `${clientY - origin.top}px` });
    return { clientX, clientY };
  };
  picture.tabIndex = 0;
  picture.setAttribute("aria-keyshortcuts", [...Object.keys(WAYS), "Enter"].join(" "));
  picture.addEventListener("focus", () => picture.matches(":focus-visible") && show());
  picture.addEventListener("blur", () => ring.remove());
  picture.addEventListener("keydown", (event) => {
    const way = WAYS[event.key];
    if (event.target !== picture || !(way || event.key === "Enter")) return;
    event.preventDefault();
    if (way) at = at.map((share, i) => Math.min(0.99, Math.max(0.01, share + way[i] * STEP[event.shiftKey ? "shift" : "plain"])));
    show();
    ring.scrollIntoView({ block: "nearest" });
    const point = show();
    const under = document.elementFromPoint(point.clientX, point.clientY);
    if (!way) (picture.contains(under) ? under : picture).dispatchEvent(new MouseEvent("click", { bubbles: true, ...point }));
  });
}
