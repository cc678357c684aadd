"""What the stored results say of why tests fail. Nothing here needs a model or sends a request."""
