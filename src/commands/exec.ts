import { exec } from './direct/exec.js';
import { asOclifCommand } from '../ui/direct-help.js';

export default asOclifCommand(exec);
