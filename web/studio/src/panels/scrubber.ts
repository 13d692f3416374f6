// The clip, and the moment in it.
import { select } from '../controls';
import { element } from '../dom';
import type { Child } from '../dom';
import type { Workshop } from '../workshop';

export class Scrubber {
  private readonly track = element('input', { type: 'range', step: 'any', ariaLabel: 'Time' });
  private readonly clock = element('output', { ariaLabel: 'Clock', ariaLive: 'off' });
  // Going back plays the clip again from its start, so a drag does that once a frame at most.
  private wanted?: number;

  constructor(private readonly shop: Workshop) {
    this.track.oninput = () => {
      this.wanted = this.track.valueAsNumber;
      shop.host.pause();
    };
  }

  build(): Child[] {
    const { shop } = this;
    const choose = (_: unknown, clip: number) => {
      shop.player.clip = clip;
      shop.restart();
      shop.host.refresh();
    };
    const clips = select('Clip', shop.player.clips, (_, clip) => clip === shop.player.clip, choose);
    clips.disabled = this.track.disabled = shop.isFrozen;
    return [clips, this.track, this.clock];
  }

  update(): void {
    const { player } = this.shop;
    if (this.wanted !== undefined) {
      this.shop.forgetOffenders();
      player.scrub(Math.min(this.wanted, 0.9999 * player.duration));
      this.wanted = undefined;
    }
    this.track.max = String(player.duration);
    this.track.valueAsNumber = player.time;
    this.clock.value = `${player.time.toFixed(2)} s`;
  }
}
