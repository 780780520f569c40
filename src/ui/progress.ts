import type { ListrTask } from 'listr2';
import type { RunTasks, Task } from '../contents/command.js';
import { printable } from '../system/text.js';
import { isStyled } from './output.js';

/** A step a line, on a terminal only. Nothing of it is left behind. */
const withSpinners: RunTasks = async (lists, concurrent) => {
  const { Listr, ListrLogger, ProcessOutput } = await import('listr2');
  const logger = new ListrLogger({ processOutput: new ProcessOutput(process.stderr, process.stderr) });
  const step = ({ title, run }: Task): ListrTask => ({
    title: printable(title),
    task: async (_context, line) => {
      if (!(await run())) line.skip(printable(`${title}: not done`));
    },
  });
  const profiles = lists.map(({ title, tasks }): ListrTask => ({
    title: printable(title),
    task: (_context, line) => line.newListr(tasks.map(step), { concurrent: false }),
  }));
  const rendererOptions = { logger, clearOutput: true };
  await new Listr(profiles, { concurrent, registerSignalListeners: false, forceTTY: true, rendererOptions }).run();
};

export const runTasks: RunTasks | undefined = isStyled(2) ? withSpinners : undefined;
