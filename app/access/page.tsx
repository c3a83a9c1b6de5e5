export { ConnectionPage as default } from '@/components/setup/connection-page';

export const metadata = { title: 'Connection' };
