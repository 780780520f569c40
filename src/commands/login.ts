import { Flags } from '@oclif/core';
import { login } from '../api/login.js';
import { accountText } from '../inspect/accounts.js';
import { withTilde } from '../system/paths.js';
import { someOf } from '../system/text.js';
import { CcpCommand, required, yesFlag } from '../ui/command.js';
import { askSecret, confirm } from '../ui/question.js';

const KINDS = ['token', 'key-command', 'bedrock', 'vertex', 'foundry'];
const DETAILS = ['base-url', 'region', 'header'];
const otherKinds = (kind: string): string[] => KINDS.filter((other) => other !== kind);

export default class Login extends CcpCommand {
  static override summary = 'Sign a profile in';
  static override description =
    "With no flag, runs Claude's own sign-in, which gets whatever follows --. A new kind of sign-in replaces the old one whole.";
  static override usage = [
    'login NAME [-- CLAUDE_ARGS...]',
    'login NAME --token',
    'login NAME [--key-command COMMAND] [--base-url URL] [--header HEADER...]',
    'login NAME --bedrock AWS_PROFILE | --vertex PROJECT [--region REGION]',
    'login NAME --foundry RESOURCE | --from-env | --accept',
  ];
  static override examples = [
    'ccp login work',
    'ccp login work -- --sso',
    'ccp login cron --token < token.txt',
    "ccp login client --key-command 'pass show client' --base-url https://llm.example.com",
    'ccp login acme --bedrock acme-prod --region eu-west-1',
    'ccp login ci --from-env',
  ];
  static override args = { name: required('The profile') };
  static override flags = {
    token: Flags.boolean({
      exclusive: otherKinds('token'),
      summary: 'Read a token from claude setup-token, at a hidden prompt or on standard input',
    }),
    'key-command': Flags.string({
      exclusive: otherKinds('key-command'),
      helpValue: 'COMMAND',
      summary: 'Get an API key from this command',
    }),
    bedrock: Flags.string({
      exclusive: otherKinds('bedrock'),
      helpValue: 'AWS_PROFILE',
      summary: 'Use Amazon Bedrock as this AWS profile',
    }),
    vertex: Flags.string({
      exclusive: otherKinds('vertex'),
      helpValue: 'PROJECT',
      summary: 'Use Vertex AI in this Google Cloud project',
    }),
    foundry: Flags.string({ helpValue: 'RESOURCE', summary: 'Use this Microsoft Foundry resource' }),
    region: Flags.string({ helpValue: 'REGION', summary: 'The region, for Bedrock or Vertex AI' }),
    'base-url': Flags.string({ helpValue: 'URL', summary: 'Send requests to this gateway' }),
    header: Flags.string({
      helpValue: "'NAME: VALUE'",
      multiple: true,
      multipleNonGreedy: true,
      summary: 'Send this header with each request',
    }),
    'from-env': Flags.boolean({
      exclusive: [...KINDS, ...DETAILS],
      summary: "Use the credentials in the caller's environment",
    }),
    accept: Flags.boolean({
      exclusive: [...KINDS, ...DETAILS, 'from-env'],
      summary: 'Keep the account that is signed in now, though it has changed',
    }),
    yes: yesFlag,
  };
  static override passesOn = true;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Login);
    const { context } = this;
    const signedIn = await login(context, args.name, {
      token: flags.token ? () => askSecret('Token from claude setup-token') : undefined,
      keyCommand: flags['key-command'],
      bedrock: flags.bedrock,
      vertex: flags.vertex,
      foundry: flags.foundry,
      region: flags.region,
      baseUrl: flags['base-url'],
      headers: flags.header,
      fromEnv: flags['from-env'],
      accept: flags.accept,
      claudeArgs: this.passedOn,
      ask: (question) => confirm(question, flags.yes),
    });
    const { name, sameAccount, backup } = signedIn;
    this.report(signedIn, [
      `${name} now signs in with: ${accountText(signedIn) ?? 'nothing'}`,
      ...(sameAccount.length > 0 ? [`Also on this account: ${someOf(sameAccount, 10)}`] : []),
      ...(backup ? [`Its earlier sign-in is in ${withTilde(backup, context.home)}`] : []),
    ]);
  }
}
