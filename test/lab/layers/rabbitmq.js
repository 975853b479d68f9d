// RabbitMQ, which no host starts by itself. Only the tests that TSSH_TEST_RABBITMQ turns on use it.
export default { parent: 'debian', packages: ['rabbitmq-server'], onRequest: true };
