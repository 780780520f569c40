import { env } from '../quick/env.js';
import { asOclifCommand } from '../ui/quick-help.js';

export default asOclifCommand(env);
