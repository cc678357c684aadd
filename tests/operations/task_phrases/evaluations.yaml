# A model wrote these.
evaluations:
  list_evaluations: [which evals are saved]
  get_evaluation: [show the rubric of this eval]
  save_evaluation: [create an eval for my rag endpoint]
  run_evaluation: [grade my prompt on the dataset with an llm judge]
  eval_matrix: [which variant does best on each case]
  eval_compare: [did llm answers get worse than the baseline]
  score_trend: [chart groundedness scores over the last weeks]
  run_reviews: [what human feedback did this run get]
  review_result: [give this answer a thumbs down]
