// Preloaded into a service: localhost has two addresses, as it does wherever there is IPv6.
import dns from 'node:dns';

const { lookup } = dns;
const ADDRESSES = ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, family: 4 }));
dns.lookup = (host, options, done) =>
  host === 'localhost' && options.all ? done(null, ADDRESSES) : lookup(host, options, done);
