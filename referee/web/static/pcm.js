// The audio worklet that turns the microphone into chunks of mono 16-bit samples, at 16 kHz or a little more.
const { AudioWorkletProcessor, registerProcessor, sampleRate } = globalThis;
const CHUNK_S = 0.05;
const STEP = Math.max(1, Math.floor(sampleRate / 16000)); // so many samples are averaged into one
const RATE = Math.round(sampleRate / STEP);
const QUANTUM = new Float32Array(128); // The count must run on while a microphone gives nothing.

registerProcessor("pcm", class extends AudioWorkletProcessor {
  samples = new Int16Array(Math.round(RATE * CHUNK_S));
  first = 0;
  filled = 0;
  sum = 0;
  summed = 0;

  process([[channel = QUANTUM]]) {
    for (const value of channel) {
      this.sum += value;
      this.summed += 1;
      if (this.summed === STEP) this.add(this.sum / STEP);
    }
    return true;
  }

  add(value) {
    this.samples[this.filled] = Math.max(-1, Math.min(1, value)) * 32767;
    [this.sum, this.summed, this.filled] = [0, 0, this.filled + 1];
    if (this.filled < this.samples.length) return;
    this.port.postMessage({ first: this.first, rate: RATE, samples: this.samples }, []);
    [this.first, this.filled] = [this.first + this.filled, 0];
  }
});
