// What both clients' pages hand back.
const SETTLE_TIMEOUT_MS = 150_000;
const QUIET_STEPS = 10;

/** Calls `step` until it has said a few times in a row that nothing is loading. */
export async function settle(step) {
  const deadline = performance.now() + SETTLE_TIMEOUT_MS;
  for (let quiet = 0; quiet < QUIET_STEPS; quiet = step() ? quiet + 1 : 0) {
    if (performance.now() > deadline) throw new Error('the tiles did not stop loading');
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
}

/** Straight after drawing. The background is magenta, so where ground fills the view, magenta is a hole. */
export function report(canvas, drawnUris) {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
  const share = (test) => {
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += test(data[i], data[i + 1], data[i + 2]);
    return count / (data.length / 4);
  };
  return {
    tiles: drawnUris.length,
    deepestLevel: Math.max(...drawnUris.map((uri) => Number(/m\d+-\d\.(\d+)\./.exec(uri)[1]))),
    backgroundShare: share((red, green, blue) => red > 200 && green < 60 && blue > 200),
    blueShare: share((red, green, blue) => blue > 1.3 * red && blue > green),
    png: canvas.toDataURL().split(',')[1],
  };
}
