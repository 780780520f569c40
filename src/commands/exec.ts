import { exec } from '../quick/exec.js';
import { asOclifCommand } from '../ui/quick-help.js';

export default asOclifCommand(exec);
