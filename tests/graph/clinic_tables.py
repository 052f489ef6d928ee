"""Three exports that refer to each other, as a practice's program saves them."""

TABLES = {
    "Clients.csv": """ClientID,First Name,Surname,Town
C01,Ada,Finch,Leeds
C02,Bo,Tanaka,York
C03,Cy,Fox,Leeds
C04,Di,Moss,Hull
""",
    "Patients.csv": """PatientID,ClientID,Patient Name,Species,Sex,Weight
1,C01,Biscuit,Dog,F,2
2,c01,Luna,Cat,F,3
3,C02,Milo,Dog,M,1
4,C03,Luna,Rabbit,F,2
5,C99,Pip,Cat,M,4
6,,Stray,Cat,M,5
""",
    "Visits.csv": """Invoice No,Patient ID,Fee
INV-1,001,40
INV-2,001,40
INV-3,002,25
INV-4,003,70
INV-5,005,10
""",
}
EXPECTED = {
    "What is the town of the client of Biscuit?": ["Leeds"],
    "How many patients does Ada Finch have?": ["2"],
    "What is the total fee for each species?": ["Cat, 35", "Dog, 150"],
    "What is the total fee of the visits of the patients of clients in Leeds?": ["105"],
    "Which clients have no patients?": ["Di Moss"],
    "Which patients have no client?": ["Stray"],
    "What is the client of Pip?": ["C99"],
}
