import { requireClaude } from '../claude/binary.js';
import type { Job } from '../install/job.js';
import type { Profile } from '../profile/profile.js';
import { CcpCommand } from './command.js';
import { styled } from './output.js';
import { runInProfiles } from './progress.js';

/** A command that runs Claude's own in each of several profiles. */
export abstract class InstallCommand extends CcpCommand {
  protected async runIn(profiles: Profile[], job: Job): Promise<void> {
    requireClaude(this.context);
    const outcomes = await runInProfiles(this.context, profiles, job);
    this.report(
      outcomes,
      outcomes.flatMap(({ profile, results }) => results.map((result) => [styled('bold', profile), `: ${result}`])),
      outcomes.flatMap(({ profile, errors }) =>
        errors.map((error) => ({ ...error, message: `${profile}: ${error.message}` })),
      ),
    );
  }
}
