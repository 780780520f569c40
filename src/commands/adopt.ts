import { adopt } from '../api/adopt.js';
import { withTilde } from '../system/paths.js';
import { CcpCommand, required } from '../ui/command.js';

export default class Adopt extends CcpCommand {
  static override summary = 'Manage an existing config directory where it is';
  static override description = 'Nothing in it changes, so its login stays. ccp never deletes an adopted directory.';
  static override examples = ['ccp adopt work ~/.claude-work', 'ccp adopt default "$CLAUDE_CONFIG_DIR"'];
  static override args = {
    name: required('Its name, or default'),
    dir: required('The directory, spelled as in CLAUDE_CONFIG_DIR'),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Adopt);
    const { name, dir, record } = await adopt(this.context, args.name, args.dir);
    this.report({ name, dir }, [
      `${name} is now ${withTilde(dir, this.context.home)}`,
      ...(record ? [`To check and isolate it: ccp doctor ${name} --fix`] : ['To undo: ccp adopt default ~/.claude']),
    ]);
  }
}
