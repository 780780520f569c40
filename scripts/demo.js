// Does ccp's main job from an installed package, against the real Claude Code, in a scratch home with a mock API.
import { furnishSample, MAIN_JOB } from '../test/support/main-job.js';
import { startAnthropic } from '../test/support/mock-api.js';
import { installPacked } from '../test/support/package.js';
import { Sandbox } from '../test/support/sandbox.js';

const box = new Sandbox();
const api = await startAnthropic(box);
try {
  await installPacked(box);
  furnishSample(box);
  for (const line of MAIN_JOB) {
    console.log(`\n$ ${line}`);
    const { stdout, stderr } = await box.ok('sh', ['-c', line]);
    process.stdout.write(stdout + stderr);
  }
  console.log(`\nThe mock API saw only this credential: ${api.credentials().join(', ')}`);
} finally {
  api.close();
  box.remove();
}
