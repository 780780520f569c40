import { env } from './direct/env.js';
import { asOclifCommand } from '../ui/direct-help.js';

export default asOclifCommand(env);
