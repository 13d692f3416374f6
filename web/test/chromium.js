import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, 'chromium')).find((file) => fs.existsSync(file));

export const needsChromium = { skip: !executablePath && 'chromium is not installed' };

// It draws in software, so it needs no graphics card.
export function launchChromium() {
  return chromium.launch({ executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'] });
}
