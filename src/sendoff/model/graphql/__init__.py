"""GraphQL documents and schemas. graphql-core is slow to import, so these modules are imported late."""
