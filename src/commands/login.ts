import { Flags } from '@oclif/core';
import { accountLabel } from '../inspect/list.js';
import { login } from '../lifecycle/login.js';
import { requireProfile } from '../profile/profile.js';
import { withTilde } from '../system/paths.js';
import { CcpCommand, required, yesFlag } from '../ui/command.js';
import { confirm } from '../ui/question.js';

export default class Login extends CcpCommand {
  static override summary = 'Sign a profile in';
  static override description = "With no flag, runs Claude's own sign-in, which gets whatever follows --.";
  static override usage = [
    'login NAME [-- CLAUDE_ARGS...]',
    'login NAME [--key-command COMMAND] [--base-url URL]',
    'login NAME --from-env',
  ];
  static override examples = [
    'ccp login work',
    'ccp login work -- --sso',
    "ccp login client --key-command 'pass show client' --base-url https://llm.example.com",
    'ccp login ci --from-env',
  ];
  static override args = { name: required('The profile') };
  static override flags = {
    'key-command': Flags.string({ helpValue: 'COMMAND', summary: 'Get an API key from this command' }),
    'base-url': Flags.string({ helpValue: 'URL', summary: 'Send requests to this gateway' }),
    'from-env': Flags.boolean({
      exclusive: ['key-command', 'base-url'],
      summary: "Use the credentials in the caller's environment",
    }),
    yes: yesFlag,
  };
  static override passesOn = true;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Login);
    const { context } = this;
    const options = {
      keyCommand: flags['key-command'],
      baseUrl: flags['base-url'],
      fromEnv: flags['from-env'],
      claudeArgs: this.passedOn,
      ask: (question: string) => confirm(question, flags.yes),
    };
    const backup = await login(context, requireProfile(context, args.name), options);
    const profile = requireProfile(context, args.name);
    const account = accountLabel(context, profile);
    this.report({ name: profile.name, account, backup }, [
      `${profile.name} now signs in with: ${account ?? 'nothing'}`,
      ...(backup ? [`Its earlier settings are in ${withTilde(backup, context.home)}`] : []),
    ]);
  }
}
