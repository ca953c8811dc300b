// The yardstick of the wire: a POST that parses its JSON body and does nothing.
import Fastify from 'fastify';

const app = Fastify().post('/v1/maps/:id/route', (_request, reply) => reply.send({}));
console.log(`listening at ${await app.listen({ host: '127.0.0.1', port: 0 })}`);
