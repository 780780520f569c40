import { describe } from 'vitest';
import { shellScenarios } from '../support/shell-scenarios.js';

describe.for(['zsh', 'fish', 'powershell'])('in %s', shellScenarios);
