// The worker that turns a camera's picture into a JPEG. It answers every picture, with null if that fails.
const canvas = new OffscreenCanvas(1, 1);

async function encoded({ picture, size: [width, height], quality }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false }).drawImage(picture, 0, 0, width, height);
  picture.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality });
}

addEventListener("message", async ({ data }) => postMessage(await encoded(data).catch(() => null)));
