import { current } from './direct/current.js';
import { asOclifCommand } from '../ui/direct-help.js';

export default asOclifCommand(current);
